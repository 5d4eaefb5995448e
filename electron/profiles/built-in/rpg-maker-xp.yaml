format: 1
id: rpg-maker-xp
games: [RPG Maker XP, RPG Maker VX]
match:
  files: ['*.rxdata', '*.rvdata']
  has: ['/*/@gold']
fields:
  money: { pointer: '/*/@gold', min: 0 }
