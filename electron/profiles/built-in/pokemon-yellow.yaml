format: 1
id: pokemon-yellow
# The international releases.
games: [Pokémon Red, Pokémon Blue, Pokémon Yellow]
match:
  files: ['*.srm', '*.sa*']
  minSize: 0x8000
  maxSize: 0x8100
  checksum: true
  # The size of the party.
  values: { '/0x2F2C:uint8': [1, 2, 3, 4, 5, 6] }
checksums:
  - { algorithm: invertedSum, start: 0x2598, end: 0x3523, offset: 0x3523, encoding: uint8 }
fields:
  money: { offset: 0x25F3, encoding: bcd24 }
  playTime:
    offset: 0x2CED
    encoding: uint8
    unit: hours
    plus:
      - { offset: 0x2CEF, encoding: uint8, unit: minutes }
      - { offset: 0x2CF0, encoding: uint8, unit: seconds }
