format: 1
id: chrono-trigger-3
# The cartridge has three saves, and marks each one that is in use.
games: [Chrono Trigger]
match:
  files: ['*.srm', '*.sa*']
  minSize: 0x2000
  maxSize: 0x2000
  values: { '/0x1FFC:uint16': [0xE41B] }
checksums:
  - { algorithm: wordSumWithCarry, start: 0x1400, end: 0x1E00, offset: 0x1FF4, encoding: uint16 }
fields:
  money3:
    label: Money in save 3
    offset: 0x19E0
    encoding: uint24
    min: 0
    max: 9999999
