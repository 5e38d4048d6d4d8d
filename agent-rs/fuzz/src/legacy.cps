/* Compose*'s legacy syntax. */
concern Till(shop : shop.Shop) in shop {
  filtermodule Guard(?allowed, ??calls) {
    internals audit, spare : shop.Audit;
    externals bank : shop.Bank = shop.Bank.instance();
    conditions open : bank.isOpen(); busy : inner.isBusy(full);
    inputfilters
      refuse : Error = { open & !(busy | false) => { [*.??calls], <inner.*> }, true ~> [*.pay] };
      note : Before(target = audit, selector = "note") = { [*.?allowed] audit.note };
      go : Dispatch = { <audit.*> audit.*, [pay] inner.charge }
    outputfilters
      out : Send = { [bank.pay] spare.pay }
  }
  filtermodule Trace {
    inputfilters
      rename : Substitution = { [*.pay] *.refund };
      log : Log = { [*.*] }
    outputfilters
      stop : Exception = { [*.pay] }
  }
  superimposition {
    conditions tracing : shop.Shop.isTracing;
    selectors
      tills = { C | isClassWithNameInList(C, ['shop.Till', "shop.Kiosk"]) };
      all = { * : shop.Till };
    filtermodules
      tills <- Guard("pay", { pay, "refund" });
      tracing => tills <- { Till::Trace };
    annotations all <- shop.Audited;
    constraints pre(Guard, Trace);
  }
  implementation by shop.Till;
}
