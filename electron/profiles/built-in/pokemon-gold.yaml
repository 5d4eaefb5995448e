format: 1
id: pokemon-gold
# The international releases. The game reads its backup block only if the main block's checksum is invalid.
games: [Pokémon Gold, Pokémon Silver]
match:
  files: ['*.srm', '*.sa*']
  minSize: 0x8000
  maxSize: 0x8100
  checksum: true
  values: { '/0x2008:uint8': [99], '/0x2D6B:uint8': [127] }
checksums:
  - { algorithm: sum, start: 0x2009, end: 0x2D69, offset: 0x2D69, encoding: uint16 }
fields:
  money: { offset: 0x23DB, encoding: uint24be, min: 0, max: 999999 }
  playTime:
    offset: 0x2053
    encoding: uint16be
    unit: hours
    plus:
      - { offset: 0x2055, encoding: uint8, unit: minutes }
      - { offset: 0x2056, encoding: uint8, unit: seconds }
