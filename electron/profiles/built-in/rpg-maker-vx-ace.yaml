format: 1
id: rpg-maker-vx-ace
games: [RPG Maker VX Ace]
match:
  files: ['*.rvdata2']
  has: ['/*/:party/@gold']
fields:
  money: { pointer: '/*/:party/@gold', min: 0 }
  playTime: { pointer: '/*/:system/@frames_on_save', unit: frames60, readOnly: true }
