// What only a store with a password needs. It is imported on demand, through this module so that the rest of these
// packages is tree-shaken.
export { gcm } from '@noble/ciphers/aes';
export { scryptAsync } from '@noble/hashes/scrypt';
