concern Authorisation {
  filtermodule AuthModule {
    externals
      user : User;
    conditions
      isAllowed : user.isAllowed();
    inputfilters
      auth : Abort = { !isAllowed => [*.send] *.* }
  }
  superimposition {
    selectors
      servers = { C | isClassWithName(C, 'Server') };
    filtermodules
      servers <- AuthModule;
  }
}
