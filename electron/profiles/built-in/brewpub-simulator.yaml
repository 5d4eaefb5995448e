format: 1
id: brewpub-simulator
games: [Brewpub Simulator]
wrappers: [{ id: easy-save-aes, key: browar23 }]
