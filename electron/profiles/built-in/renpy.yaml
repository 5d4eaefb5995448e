format: 1
id: renpy
games: [Ren'Py]
match:
  files: ['*.save']
  has: [/json/_game_runtime]
# Each story names its own variables.
partial: true
fields:
  playTime: { pointer: /json/_game_runtime, unit: seconds, readOnly: true }
