// Runs each FILE.fll of a folder in C++ fuzzylite, and compares with FILE.fll.tsv.
//
// Exports are meant for version 7, and Debian has version 6. That reads the file, and computes
// every degree, rule and aggregate. Where its last step is known to differ from version 7's, the
// result is taken from its aggregate, and the summary says for how many exports.

#include <fl/Headers.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <numeric>
#include <sstream>
#include <vector>

namespace {

// The share of an output's range by which the manual lets fuzzylite's weakest rules move a result.
constexpr double WEAK_RULES = 1e-4;

bool is_weighted(const fl::OutputVariable& output) {
    return dynamic_cast<const fl::WeightedDefuzzifier*>(output.getDefuzzifier()) != nullptr;
}

double sample_width(const fl::OutputVariable& output) {
    auto& method = dynamic_cast<const fl::IntegralDefuzzifier&>(*output.getDefuzzifier());
    return output.range() / method.getResolution();
}

// Version 6 weighs each rule, and version 7 each term, after the aggregation.
double weighted_by_term(const fl::OutputVariable& output) {
    const fl::Aggregated& fired = *output.fuzzyOutput();
    fl::Aggregated merged;
    for (const fl::Term* term : output.terms()) {
        const double degree = fired.activationDegree(term);
        if (degree > 0) merged.addTerm(term, degree, nullptr);
    }
    return output.getDefuzzifier()->defuzzify(&merged, output.getMinimum(), output.getMaximum());
}

// Version 6 takes heights within 1e-6 for equal, averages only the first plateau, and puts a
// bisector at the far end of a gap.
double point_of_samples(const fl::OutputVariable& output) {
    const double step = sample_width(output);
    std::vector<double> places, heights;
    for (double sample = 0.5; sample * step < output.range(); ++sample) {
        places.push_back(output.getMinimum() + sample * step);
        heights.push_back(output.fuzzyOutput()->membership(places.back()));
    }
    const double area = std::accumulate(heights.begin(), heights.end(), 0.0);
    const std::string method = output.getDefuzzifier()->className();
    std::vector<double> merits = heights;
    // With no area, version 7 has no bisector, but all samples tie for the maximum.
    if (method == "Bisector") {
        if (!(area > 0)) return fl::nan;
        std::partial_sum(heights.begin(), heights.end(), merits.begin());
        for (double& merit : merits) merit = -std::abs(merit / area - 0.5);
    }
    const double best = *std::max_element(merits.begin(), merits.end());
    std::vector<double> tied;
    for (std::size_t sample = 0; sample < places.size(); ++sample) {
        if (merits[sample] >= best - 1e-12) tied.push_back(places[sample]);
    }
    if (method == "SmallestOfMaximum") return tied.front();
    if (method == "LargestOfMaximum") return tied.back();
    return std::accumulate(tied.begin(), tied.end(), 0.0) / tied.size();
}

// Version 7 also takes the default for a result that is NaN, and version 6 only if no rule fired.
// Formulas of later outputs read the value that this sets.
void finish_as_version_7(fl::OutputVariable& output) {
    const std::string method = output.getDefuzzifier()->className();
    double value = fl::nan;
    if (is_weighted(output)) {
        value = weighted_by_term(output);
    } else if (method == "Centroid") {
        value = output.getDefuzzifier()->defuzzify(
            output.fuzzyOutput(), output.getMinimum(), output.getMaximum());
    } else {
        value = point_of_samples(output);
    }
    output.setValue(std::isnan(value) ? output.getDefaultValue() : value);
}

bool agrees(const fl::OutputVariable& output, double ours) {
    const double theirs = output.getValue();
    if (theirs == ours || (std::isnan(theirs) && std::isnan(ours))) return true;
    const double scale = std::isfinite(output.range()) ? output.range() : 1 + std::abs(ours);
    const bool is_smooth = is_weighted(output) || output.getDefuzzifier()->className() == "Centroid";
    // Rounding can move a bisector or a maximum to the next sample.
    const double tolerance = is_smooth ? WEAK_RULES * scale : 1.001 * sample_width(output);
    return std::abs(theirs - ours) <= tolerance;
}

std::vector<std::vector<double>> table_beside(const std::string& path) {
    std::vector<std::vector<double>> rows;
    std::ifstream file(path + ".tsv");
    for (std::string line; std::getline(file, line);) {
        std::istringstream words(line);
        rows.emplace_back();
        for (std::string word; words >> word;) {
            rows.back().push_back(std::strtod(word.c_str(), nullptr));
        }
    }
    if (rows.empty()) throw std::runtime_error("its table has no rows");
    return rows;
}

// Throws at the first difference. Says whether version 6 agreed without any help.
bool compare(const std::string& path) {
    const std::unique_ptr<fl::Engine> engine(fl::FllImporter().fromFile(path));
    for (const fl::RuleBlock* block : engine->ruleBlocks()) {
        for (const fl::Rule* rule : block->rules()) {
            if (!rule->isLoaded()) throw std::runtime_error("skips `" + rule->getText() + "`");
        }
    }
    const auto& inputs = engine->inputVariables();
    const auto& outputs = engine->outputVariables();
    if (outputs.empty()) throw std::runtime_error("it has no outputs");
    bool is_unaided = true;
    for (const auto& row : table_beside(path)) {
        engine->restart();
        std::ostringstream place;
        place.precision(9);
        place << "at";
        for (std::size_t input = 0; input < inputs.size(); ++input) {
            inputs[input]->setValue(row.at(input));
            place << ' ' << row[input];
        }
        engine->process();
        std::size_t column = inputs.size();
        for (fl::OutputVariable* output : outputs) {
            const double ours = row.at(column++);
            is_unaided = is_unaided && agrees(*output, ours);
            finish_as_version_7(*output);
            if (!agrees(*output, ours)) {
                place << ", " << output->getName() << " is " << output->getValue() << ", not " << ours;
                throw std::runtime_error(place.str());
            }
        }
    }
    return is_unaided;
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 2) {
        std::cerr << "usage: in_fuzzylite FOLDER\n";
        return 2;
    }
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::directory_iterator(arguments[1])) {
        if (entry.path().extension() == ".fll") paths.push_back(entry.path());
    }
    std::sort(paths.begin(), paths.end());
    std::size_t unaided = 0, faults = 0;
    for (const std::string& path : paths) {
        try {
            unaided += compare(path);
        } catch (const std::exception& fault) {
            ++faults;
            std::cout << path << ": " << fault.what() << '\n';
        }
    }
    std::cout << "fuzzylite " << fl::fuzzylite::version() << " agrees on " << unaided << " of "
              << paths.size() << " exports, and on " << paths.size() - unaided - faults
              << " more with the last step of version 7\n";
    return faults > 0 || unaided == 0;
}
