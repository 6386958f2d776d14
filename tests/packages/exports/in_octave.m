% Runs each FILE.fis of a folder in Octave's toolkit, and compares with FILE.fis.tsv.
pkg load fuzzy-logic-toolkit
warning("off", "all");

% Version 0.4.6 knows MATLAB's probor under another name.
function y = probor(x)
  y = algebraic_sum(x);
end

% The tables follow MATLAB, whose centroid is a plain sum. Version 0.4.6 uses the trapezoid rule,
% and gives a bisector as the number of its sample. Other bisectors may be one sample off.
function [value, tolerance] = as_matlab(fis, output, value, aggregate)
  range = fis.output(output).range;
  x = linspace(range(1), range(2), 101);
  tolerance = 1e-7 * (1 + abs(value));
  if strcmp(fis.defuzzMethod, "centroid")
    value = x * aggregate(:, output) / sum(aggregate(:, output));
  elseif strcmp(fis.defuzzMethod, "bisector")
    value = x(find(cumsum(aggregate(:, output)) >= sum(aggregate(:, output)) / 2, 1));
    tolerance = 1.001 * (x(2) - x(1));
  end
end

function [fault, compared] = first_difference(path)
  fault = "";
  compared = 0;
  fis = readfis(path);
  inputs = columns(fis.input);
  outputs = columns(fis.output);
  table = dlmread([path ".tsv"], "\t");
  if isempty(table) || outputs == 0 || columns(table) != inputs + 2 * outputs
    fault = "its table is empty, or has other columns";
    return;
  end
  for row = table'
    % Where no rule fires MATLAB gives the middle of the range, and Octave has no result.
    gaps = row(inputs + outputs + (1:outputs));
    if any(arrayfun(@(output) !any(strcmp({output.mf.name}, "default")), fis.output(gaps != 0)))
      continue;
    end
    compared++;
    [values, ~, ~, aggregate] = evalfis(row(1:inputs)', fis);
    for output = 1:outputs
      [theirs, tolerance] = as_matlab(fis, output, values(output), aggregate);
      % A default can lie between two samples.
      if gaps(output) && strcmp(fis.type, "mamdani")
        tolerance = diff(fis.output(output).range) / 100;
      end
      if !(abs(theirs - row(inputs + output)) <= tolerance)
        fault = sprintf("at %s, %s is %.9g, not %.9g", mat2str(row(1:inputs)'), ...
                        fis.output(output).name, theirs, row(inputs + output));
        return;
      end
    end
  end
end

paths = glob(fullfile(argv(){1}, "*.fis"))';
faults = 0;
bells = 0;
unchecked = 0;
for path = paths
  try
    evalc("[fault, compared] = first_difference(path{1});");
  catch failure
    fault = strtrim(failure.message);
  end
  % Version 0.4.6 refuses a bell whose slope is not whole.
  if startsWith(fault, "gbellmf's second argument")
    bells++;
  elseif !isempty(fault)
    faults++;
    printf("%s: %s\n", path{1}, fault);
  elseif compared == 0
    unchecked++;
  end
end
agreed = numel(paths) - faults - bells - unchecked;
printf("Octave agrees on %d of %d exports, cannot run the bells of %d, and has only gaps in %d\n", ...
       agreed, numel(paths), bells, unchecked);
% The two excuses must stay exceptions.
exit(faults > 0 || agreed <= 0.9 * numel(paths));
