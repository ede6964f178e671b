// From a model's decisions and a real account to orders in units. No order is sent anywhere.
#pragma once

#include "experiment/account_file.h"
#include "experiment/signal.h"

namespace apex {

struct OrderRequest {
  AccountFile account;
  std::string lone_name;   // What the account calls the one symbol of a file that names none.
  bool rebalance = false;  // Whether unchanged positions are traded back to their sizes too.
  bool closed_early = false;
};

// Orders are sized as the simulator sizes them, at the last close, with an equal share of the
// equity for each symbol that still trades. docs/models.md lists the fields.
absl::StatusOr<Json> Orders(const Universe& universe, const Model& model,
                            const OrderRequest& request);

}  // namespace apex
