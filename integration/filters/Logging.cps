concern Logging {
  filtermodule LogModule {
    inputfilters
      log : Log = { [*.send] *.* }
  }
  superimposition {
    selectors
      servers = { C | isClassWithName(C, 'Server') };
    filtermodules
      servers <- LogModule;
  }
}
