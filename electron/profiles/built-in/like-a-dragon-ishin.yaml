format: 1
id: like-a-dragon-ishin
games: ['Like a Dragon: Ishin!']
match:
  files: [data.sav]
  minSize: 193792
  maxSize: 193792
  # The versions of the first two sections.
  values: { '/0x0:uint32': [6], '/0x4:uint32': [23] }
wrappers: [{ id: xor, key: fuEw5rWN8MBS }]
# The wrapper maintains the only checksum.
checksums: []
fields:
  money: { offset: 0x17708, encoding: uint32, min: 0, max: 999999999 }
