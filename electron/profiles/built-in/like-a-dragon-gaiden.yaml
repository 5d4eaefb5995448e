format: 1
id: like-a-dragon-gaiden
games: ['Like a Dragon Gaiden: The Man Who Erased His Name', Lost Judgment]
match:
  files: [data.sav]
  has: [/base/m_play_tick, /player/point/m_point/1]
wrappers: [{ id: xor, key: jKMQEv7S4l9hd }]
