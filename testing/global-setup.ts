export { compileProfiles as setup } from '../scripts/compile-profiles.ts';
