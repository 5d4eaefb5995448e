# Used by scripts/dist.ts, which adds the files of the build, its languages and the Electron to wrap them in.
appId: app.slotkeeper.desktop
productName: Slotkeeper
copyright: Copyright © 2026 The Slotkeeper contributors
artifactName: ${name}-${version}-${os}-${arch}.${ext}
directories:
  buildResources: build
extraResources:
  - LICENSE
  - { from: build/command, to: command }
publish: null

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  # The app has no cookies, and on an unsigned Mac their key would make the keychain prompt at each start.
  enableCookieEncryption: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Changing a fuse breaks the signature that Apple silicon demands.
  resetAdHocDarwinSignature: true

win:
  target: nsis
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
  # userData holds stores and the history of linked folders.
  deleteAppDataOnUninstall: false

mac:
  target:
    - target: dmg
      arch: [arm64, x64]
  category: public.app-category.utilities

# The .deb comes from scripts/deb.ts.
linux:
  target: AppImage
  # The command line is called slotkeeper.
  executableName: slotkeeper-app
  syncDesktopName: true
  category: Utility
appImage:
  # The default is --no-sandbox.
  executableArgs: []
