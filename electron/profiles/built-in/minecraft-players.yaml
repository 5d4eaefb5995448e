format: 1
id: minecraft-players
games: [Minecraft, 'Minecraft: Java Edition']
match:
  files: [playerdata/*.dat, players/data/*.dat]
shortcuts: [/playerGameType, /XpLevel, /Inventory]
