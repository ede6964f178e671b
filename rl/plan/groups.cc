#include "rl/plan/groups.h"

#include <map>

namespace apex {

std::vector<Group> FormGroups(int first_walk, int walks, const Settings& settings) {
  std::vector<Group> groups;
  std::map<int, size_t> filling;  // By number of actions.
  const ActionSpace actions(settings);
  int number = first_walk * static_cast<int>(actions.sides().size()) * settings.ensemble_seeds;
  for (int walk = 0; walk < walks; ++walk) {
    for (const Side side : actions.sides()) {
      for (int seed = 0; seed < settings.ensemble_seeds; ++seed) {
        const auto [place, first] = filling.try_emplace(actions.ActionCount(side));
        if (first || std::ssize(groups[place->second]) == GroupSize(settings)) {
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
