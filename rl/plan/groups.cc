#include "rl/plan/groups.h"

#include <map>

namespace apex {

std::vector<Group> FormGroups(int walks, const Settings& settings) {
  std::vector<Group> groups;
  std::map<int, size_t> filling;  // By number of actions.
  int number = 0;
  for (int walk = 0; walk < walks; ++walk) {
    for (const Side side : SidesOf(settings)) {
      for (int seed = 0; seed < settings.ensemble_seeds; ++seed) {
        const auto [place, first] = filling.try_emplace(ActionCount(side));
        if (first || std::ssize(groups[place->second]) == settings.train_group_size) {
          place->second = groups.size();
          groups.emplace_back();
        }
        groups[place->second].push_back({number++, walk, side, seed});
      }
    }
  }
  return groups;
}

}  // namespace apex
