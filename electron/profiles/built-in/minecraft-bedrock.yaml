format: 1
id: minecraft-bedrock
games: ['Minecraft: Bedrock Edition']
match:
  files: [level.dat]
  has: [/LevelName]
fields:
  playTime: { pointer: /currentTick, unit: ticks20, readOnly: true }
shortcuts: [/GameType, /Difficulty, /commandsEnabled]
