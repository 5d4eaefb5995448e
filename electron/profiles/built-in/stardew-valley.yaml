format: 1
id: stardew-valley
games: [Stardew Valley]
match:
  files: ['*_*']
  has: [/SaveGame/player/farmName]
fields:
  # .NET rejects the whole file if an int is out of range.
  money:
    pointer: /SaveGame/player/money
    min: 0
    max: 2147483647
    copies: [{ file: SaveGameInfo, pointer: /Farmer/money }]
  playTime:
    pointer: /SaveGame/player/millisecondsPlayed
    unit: milliseconds
    readOnly: true
  season: { pointer: /SaveGame/currentSeason, label: Season, readOnly: true }
  day: { pointer: /SaveGame/dayOfMonth, label: Day, readOnly: true }
shortcuts:
  - /SaveGame/player/stamina
  - /SaveGame/player/items
  - /SaveGame/player/friendshipData
