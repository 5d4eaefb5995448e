format: 1
id: minecraft
games: [Minecraft, 'Minecraft: Java Edition']
match:
  files: [level.dat]
  has: [/Data/LevelName]
fields:
  level: { pointer: /Data/Player/XpLevel, min: 0 }
  playTime: { pointer: /Data/Time, unit: ticks20, readOnly: true }
  location: { pointer: /Data/Player/Dimension, readOnly: true }
shortcuts:
  - /Data/Player/playerGameType
  - /Data/Player/XpLevel
  - /Data/Player/Inventory
  - /Data/Difficulty
  - /Data/allowCommands
