format: 1
id: yakuza
games: [Yakuza Kiwami 2, 'Yakuza: Like a Dragon']
# The fields also apply to the other games of the Dragon Engine, whose profiles have only their keys.
match:
  files: [data.sav]
  has: [/base/m_play_tick, /player/point/m_point/1]
wrappers: [{ id: xor, key: STarYZgr3DL11 }]
fields:
  money: { pointer: /player/point/m_point/1, min: 0, max: 99999999999 }
  playTime: { pointer: /base/m_play_tick, unit: ticks3000, readOnly: true }
