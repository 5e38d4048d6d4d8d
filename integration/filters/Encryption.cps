concern Encryption {
  filtermodule EncryptModule {
    inputfilters
      encrypt : EncryptString = { [*.send] *.* }
  }
  superimposition {
    selectors
      servers = { C | isClassWithName(C, 'Server') };
    filtermodules
      servers <- EncryptModule;
  }
}
