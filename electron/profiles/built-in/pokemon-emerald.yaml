format: 1
id: pokemon-emerald
games: [Pokémon Emerald]
match:
  files: ['*.srm', '*.sa*']
  minSize: 0x20000
  maxSize: 0x20100
  values: { '/0xFF8:uint32': [0x08012025] }
  ranges:
    # Emerald has its key here, where FireRed has 1.
    - block: &trainer { id: 0, idOffset: 0xFF4, counterOffset: 0xFFC, repeat: 28, stride: 0x1000 }
      offset: 0xAC
      encoding: uint32
      min: 2
    # A chat phrase. Ruby's section ends before it, and Ruby may have any number in place of the key.
    - block: { id: 4, idOffset: 0xFF4, counterOffset: 0xFFC, repeat: 28, stride: 0x1000 }
      offset: 0xE08
      encoding: uint32
      min: 1
    - &money
      block: { id: 1, idOffset: 0xFF4, counterOffset: 0xFFC, repeat: 28, stride: 0x1000 }
      offset: 0x490
      encoding: uint32
      xor: { block: *trainer, offset: 0xAC, encoding: uint32 }
      min: 0
      max: 999999
fields:
  money: *money
