format: 1
id: clair-obscur
games: ['Clair Obscur: Expedition 33']
match:
  files: [EXPEDITION_*.sav]
  has: [/CharactersCollection]
fields:
  money: { pointer: /Gold, min: 0 }
  playTime: { pointer: /TimePlayed, unit: seconds, min: 0 }
  location: { pointer: /MapToLoad, readOnly: true }
