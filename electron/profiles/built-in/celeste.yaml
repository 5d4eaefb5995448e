format: 1
id: celeste
games: [Celeste]
match:
  files: ['*.celeste']
  has: [/SaveData/Time]
fields:
  name: { pointer: /SaveData/Name, label: Name }
  playTime: { pointer: /SaveData/Time, unit: dotnetTicks, min: 0 }
  deaths: { pointer: /SaveData/TotalDeaths, label: Deaths, min: 0, max: 2147483647 }
