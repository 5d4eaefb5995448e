format: 1
id: yakuza-6
games: ['Yakuza 6: The Song of Life']
match:
  files: [data.sav]
  has: [/base/m_play_tick, /player/point/m_point/1]
wrappers: [{ id: xor, key: VI3rbPckNsea7JOUMrgT }]
