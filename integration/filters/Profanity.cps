concern Profanity {
  filtermodule ProfanityModule {
    inputfilters
      profanity : FilterProfanity = { [*.send] *.* }
  }
  superimposition {
    selectors
      servers = { C | isClassWithName(C, 'Server') };
    filtermodules
      servers <- ProfanityModule;
  }
}
