format: 1
id: final-fantasy-pixel-remaster
games: [Final Fantasy, Final Fantasy II, Final Fantasy III, Final Fantasy IV, Final Fantasy V, Final Fantasy VI]
# File names are base64. The misspelt key is the game's own.
match:
  files: ['*=']
  has: [/userData/owendGil]
wrappers:
  - base64
  - { id: rijndael, key: TKX73OHHK1qMonoICbpVT0hIDGe7SkW0, salt: 71Ba2p0ULBGaE6oJ7TjCqwsls1jBKmRL, iterations: 10 }
  - deflate
fields:
  money: { pointer: /userData/owendGil, min: 0, max: 9999999 }
  playTime: { pointer: /userData/playTime, unit: seconds, min: 0 }
