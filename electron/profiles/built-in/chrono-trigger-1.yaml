format: 1
id: chrono-trigger-1
# The cartridge has three saves, and marks each one that is in use.
games: [Chrono Trigger]
match:
  files: ['*.srm', '*.sa*']
  minSize: 0x2000
  maxSize: 0x2000
  values: { '/0x1FF8:uint16': [0xE41B] }
checksums:
  - { algorithm: wordSumWithCarry, start: 0x0, end: 0xA00, offset: 0x1FF0, encoding: uint16 }
fields:
  money:
    label: Money in save 1
    offset: 0x5E0
    encoding: uint24
    min: 0
    max: 9999999
