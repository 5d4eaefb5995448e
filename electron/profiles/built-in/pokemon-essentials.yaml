format: 1
id: pokemon-essentials
# From version 19 on, the save is one hash.
games: [Pokémon Essentials]
match:
  files: ['*.rxdata']
  has: ['/:player/@money', '/:pokemon_system']
fields:
  name: { label: Name, pointer: '/:player/@name', readOnly: true }
  money: { pointer: '/:player/@money', min: 0 }
