format: 1
id: deep-rock-galactic
games: [Deep Rock Galactic]
match:
  files: ['*_Player.sav', '*.sav']
  has: [/MissionStatsSave, /Credits]
fields:
  money: { pointer: /Credits, min: 0 }
  playTime: { pointer: /TotalPlayTimeSeconds, unit: seconds, min: 0 }
