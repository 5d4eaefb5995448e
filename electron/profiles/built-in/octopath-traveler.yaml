format: 1
id: octopath-traveler
games: [Octopath Traveler]
match:
  files: [SaveData*.sav]
  has: [/PlayerBackpack, /TameMonsterData]
fields:
  money:
    pointer: /PlayerBackpack/Money_*
    min: 0
    max: 9999999
    copies: [{ pointer: /Temp_PlayerBackpack/Money_* }]
  level: { pointer: /slotData/LeaderCharaLevel, readOnly: true }
  playTime:
    pointer: /Achievement/PlayTime
    unit: seconds
    min: 0
    copies: [{ pointer: /slotData/PlayTime }]
