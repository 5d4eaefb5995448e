format: 1
id: like-a-dragon-gog
games: ['Yakuza: Like a Dragon']
match:
  files: [data.sav]
  has: [/base/m_play_tick, /player/point/m_point/1]
wrappers: [{ id: xor, key: r3DL11STarYZg }]
