format: 1
id: adventure-creator
games: [Agatha Christie - The ABC Murders]
match:
  files: ['*.sav', '*.save']
  has: [/0/mainData/currentPlayerID, /0/playerData/0/currentSceneName]
partial: true
fields:
  location: { pointer: /0/playerData/0/currentSceneName, readOnly: true }
