format: 1
id: undertale
games: [Undertale]
# A pointer is a line's index. The last line is the play time.
match:
  files: [file0]
  has: [/548]
fields:
  money: { pointer: /10, min: 0, copies: [{ file: file9, pointer: /10 }] }
  level: { pointer: /1, readOnly: true }
  playTime: { pointer: /548, unit: frames30, readOnly: true }
