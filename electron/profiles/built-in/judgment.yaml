format: 1
id: judgment
games: [Judgment]
match:
  files: [data.sav]
  has: [/base/m_play_tick, /player/point/m_point/1]
wrappers: [{ id: xor, key: OphYnzbPoV5lj }]
