format: 1
id: pokemon-generation-3
games: [Pokémon Ruby, Pokémon Sapphire, Pokémon Emerald, Pokémon FireRed, Pokémon LeafGreen]
match:
  files: ['*.srm', '*.sa*']
  minSize: 0x20000
  maxSize: 0x20100
  values: { '/0xFF8:uint32': [0x08012025] }
checksums:
  - { algorithm: foldedSum32, start: 0, end: 0xF80, offset: 0xFF6, encoding: uint16, repeat: 28, stride: 0x1000 }
fields:
  playTime:
    block: &trainer { id: 0, idOffset: 0xFF4, counterOffset: 0xFFC, repeat: 28, stride: 0x1000 }
    offset: 0xE
    encoding: uint16
    unit: hours
    plus:
      - { block: *trainer, offset: 0x10, encoding: uint8, unit: minutes }
      - { block: *trainer, offset: 0x11, encoding: uint8, unit: seconds }
