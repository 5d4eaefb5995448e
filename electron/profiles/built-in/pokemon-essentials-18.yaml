format: 1
id: pokemon-essentials-18
# Up to version 18, the save is a sequence of documents, and the first is the trainer.
games: [Pokémon Essentials]
match:
  files: ['*.rxdata']
  has: ['/0/@money', '/0/@party']
fields:
  name: { label: Name, pointer: '/0/@name', readOnly: true }
  money: { pointer: '/0/@money', min: 0 }
