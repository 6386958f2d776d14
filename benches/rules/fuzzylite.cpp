// Times fuzzylite on one system: `fuzzylite FILE < inputs`, for a .fll, .fis or .fcl file.
// Reads rows of inputs; prints the best nanoseconds a call, then the output for each row.
#include <algorithm>
#include <chrono>
#include <fl/Headers.h>
#include <iostream>
#include <iterator>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

static fl::Engine* imported(const std::string& path) {
    const std::string ending = path.substr(path.rfind('.') + 1);
    if (ending == "fis") return fl::FisImporter().fromFile(path);
    if (ending == "fcl") return fl::FclImporter().fromFile(path);
    return fl::FllImporter().fromFile(path);
}

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: fuzzylite FILE < inputs\n";
        return 2;
    }
    const std::unique_ptr<fl::Engine> engine(imported(argv[1]));
    const std::vector<fl::InputVariable*> inputs = engine->inputVariables();
    const fl::OutputVariable* output = engine->getOutputVariable(0);
    const std::vector<double> values{std::istream_iterator<double>(std::cin), {}};
    std::vector<double> results(values.size() / inputs.size());

    // Each short run keeps its best time, so that a pause of the machine counts against nobody.
    constexpr std::size_t run = 16;
    std::vector<double> best(results.size() / run, 1e18);
    for (int round = 0; round < 5; ++round) {
        for (std::size_t index = 0; index < best.size(); ++index) {
            const auto start = std::chrono::steady_clock::now();
            for (std::size_t row = index * run; row < (index + 1) * run; ++row) {
                for (std::size_t input = 0; input < inputs.size(); ++input)
                    inputs[input]->setValue(values[row * inputs.size() + input]);
                engine->process();
                results[row] = output->getValue();
            }
            const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
            best[index] = std::min(best[index], taken.count());
        }
    }
    std::cout << std::accumulate(best.begin(), best.end(), 0.0) / (best.size() * run) << '\n';
    for (const double result : results) std::cout << result << '\n';
}
