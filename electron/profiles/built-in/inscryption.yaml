format: 1
id: inscryption
games: [Inscryption]
match:
  files: ['*.gwsave']
  has: [/currentRun]
fields:
  money: { pointer: /currentRun/currency, min: 0, max: 2147483647 }
  playTime: { pointer: /playTime, unit: seconds, min: 0 }
  location: { pointer: /currentScene, readOnly: true }
