format: 1
id: chrono-trigger-2
# The cartridge has three saves, and marks each one that is in use.
games: [Chrono Trigger]
match:
  files: ['*.srm', '*.sa*']
  minSize: 0x2000
  maxSize: 0x2000
  values: { '/0x1FFA:uint16': [0xE41B] }
checksums:
  - { algorithm: wordSumWithCarry, start: 0xA00, end: 0x1400, offset: 0x1FF2, encoding: uint16 }
fields:
  money2:
    label: Money in save 2
    offset: 0xFE0
    encoding: uint24
    min: 0
    max: 9999999
