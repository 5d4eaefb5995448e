format: 1
id: pokemon-firered
games: [Pokémon FireRed, Pokémon LeafGreen]
match:
  files: ['*.srm', '*.sa*']
  minSize: 0x20000
  maxSize: 0x20100
  values: { '/0xFF8:uint32': [0x08012025] }
  ranges:
    # The game's code.
    - block: &trainer { id: 0, idOffset: 0xFF4, counterOffset: 0xFFC, repeat: 28, stride: 0x1000 }
      offset: 0xAC
      encoding: uint32
      min: 1
      max: 1
    - &money
      block: { id: 1, idOffset: 0xFF4, counterOffset: 0xFFC, repeat: 28, stride: 0x1000 }
      offset: 0x290
      encoding: uint32
      xor: { block: *trainer, offset: 0xF20, encoding: uint32 }
      min: 0
      max: 999999
fields:
  money: *money
