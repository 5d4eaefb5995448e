format: 1
id: pokemon-crystal
# The international releases. The save has a main block and a backup block.
games: [Pokémon Crystal]
match:
  files: ['*.srm', '*.sa*']
  minSize: 0x8000
  maxSize: 0x8100
  values: { '/0x2008:uint8': [99], '/0x2D0F:uint8': [127] }
checksums:
  - { algorithm: sum, start: 0x2009, end: 0x2B83, offset: 0x2D0D, encoding: uint16 }
  - { algorithm: sum, start: 0x1209, end: 0x1D83, offset: 0x1F0D, encoding: uint16 }
fields:
  money:
    offset: 0x23DC
    encoding: uint24be
    min: 0
    max: 999999
    copies: [{ offset: 0x15DC, encoding: uint24be }]
  playTime:
    offset: 0x2052
    encoding: uint16be
    unit: hours
    plus:
      - { offset: 0x2054, encoding: uint8, unit: minutes }
      - { offset: 0x2055, encoding: uint8, unit: seconds }
