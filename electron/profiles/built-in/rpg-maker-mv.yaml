format: 1
id: rpg-maker-mv
games: [RPG Maker MV, RPG Maker MZ]
match:
  files: ['*.rpgsave', '*.rmmzsave']
  has: [/party/_gold]
fields:
  money: { pointer: /party/_gold, min: 0 }
  playTime: { pointer: /system/_framesOnSave, unit: frames60, readOnly: true }
