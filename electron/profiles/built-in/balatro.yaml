format: 1
id: balatro
games: [Balatro]
match:
  files: ['*save.jkr']
  has: [/GAME/round_resets]
wrappers: [deflate]
fields:
  money: { pointer: /GAME/dollars }
  ante: { pointer: /GAME/round_resets/ante, label: Ante, readOnly: true }
