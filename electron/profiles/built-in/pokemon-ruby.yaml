format: 1
id: pokemon-ruby
games: [Pokémon Ruby, Pokémon Sapphire]
match:
  files: ['*.srm', '*.sa*']
  minSize: 0x20000
  maxSize: 0x20100
  values: { '/0xFF8:uint32': [0x08012025] }
  ranges:
    # Both offsets are past the ends of these games' sections. FireRed has its key at the first, Emerald text at the second.
    - block: { id: 0, idOffset: 0xFF4, counterOffset: 0xFFC, repeat: 28, stride: 0x1000 }
      offset: 0xF20
      encoding: uint32
      min: 0
      max: 0
    - block: { id: 4, idOffset: 0xFF4, counterOffset: 0xFFC, repeat: 28, stride: 0x1000 }
      offset: 0xE08
      encoding: uint32
      min: 0
      max: 0
    - &money
      block: { id: 1, idOffset: 0xFF4, counterOffset: 0xFFC, repeat: 28, stride: 0x1000 }
      offset: 0x490
      encoding: uint32
      min: 0
      max: 999999
fields:
  money: *money
