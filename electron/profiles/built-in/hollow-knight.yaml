format: 1
id: hollow-knight
games: [Hollow Knight, 'Hollow Knight: Silksong']
match:
  files: [user*.dat]
  has: [/playerData/geo]
wrappers: [dotnet-string, base64, { id: aes, key: UKu52ePUBwetZ9wNX88o54dnfKRu0T1l }]
fields:
  money: { pointer: /playerData/geo, min: 0, max: 2147483647 }
  playTime: { pointer: /playerData/playTime, unit: seconds, min: 0 }
  location: { pointer: /playerData/respawnScene, readOnly: true }
