format: 1
id: easy-save-default
# For any game that keeps the library's default password.
games: [Easy Save 3]
wrappers: [{ id: easy-save-aes, key: password }]
