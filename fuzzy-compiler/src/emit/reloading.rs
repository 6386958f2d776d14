//! What the features `load` and `live` add to a system.

use std::path::{Path, PathBuf};

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Context, Reloading};
use crate::model::{Fallback, Output, OutputKind};
use crate::spelling;

impl Context<'_> {
    pub(super) fn reloading_impls(&self) -> TokenStream {
        match self.reloading {
            Reloading::Never => TokenStream::new(),
            Reloading::Load => self.loadable(),
            Reloading::Live => [self.loadable(), self.followed()].into_iter().collect(),
        }
    }

    fn loadable(&self) -> TokenStream {
        let Self { runtime, definition, system, name, output, float, .. } = self;
        let text = spelling::source(definition.tokens.clone());
        let contents = definition.import.as_ref().and_then(|import| import.contents.as_ref());
        let imported = Literal::byte_string(contents.map_or(&[], |contents| &contents.bytes));
        let proved = &definition.proved;
        let (inputs, outputs) = (system.inputs.len(), system.outputs.len());
        let numbers = system.outputs.iter().map(|output| self.as_number(output));
        let fields = system.outputs.iter().enumerate().map(|(index, output)| {
            // Any text may say `default previous`.
            let default = output.default.filter(|default| *default == Fallback::None);
            let default = default.or(Some(Fallback::Previous(0.0)));
            let index = syn::Index::from(index);
            let value = self.typed(
                &Output { default, ..output.clone() },
                &quote!(__values[#index]),
                system.fields,
            );
            let field = self.ident(&output.name);
            quote!(#field: #value)
        });
        quote! {
            #[automatically_derived]
            impl #runtime::load::Loadable for #name {
                type __Float = #float;
                type __Inputs = [#float; #inputs];
                type __Outputs = [#float; #outputs];

                const __SOURCE: #runtime::load::Source =
                    #runtime::load::Source { definition: #text, imported: #imported, proved: &[#(#proved),*] };

                #[inline]
                fn __inputs(input: &Self) -> Self::__Inputs {
                    __floats(input)
                }

                #[inline]
                fn __numbers(output: &#output) -> Self::__Outputs {
                    [#(#numbers),*]
                }

                #[inline]
                fn __output(__values: Self::__Outputs, __previous: &#output) -> #output {
                    #output { #(#fields,)* }
                }
            }
        }
    }

    /// A field of `output`. `None`, and a variant that is not listed, are NaN.
    fn as_number(&self, output: &Output) -> TokenStream {
        let (float, field) = (&self.float, self.ident(&output.name));
        let is_optional = output.default == Some(Fallback::None);
        let value = if is_optional { quote!(present) } else { quote!(output.#field) };
        let number = match (&output.kind, output.user_enum()) {
            (_, Some(choice)) => {
                let arms = self.arms(choice, |index| Literal::f64_unsuffixed(index as f64));
                quote!(match #value { #arms _ => #float::NAN })
            }
            (OutputKind::Flag { .. }, _) => quote!(if #value { 1.0 } else { 0.0 }),
            _ if output.integer.is_some() => quote!(#value as #float),
            _ => value,
        };
        if is_optional {
            quote!(output.#field.map_or(#float::NAN, |present| #number))
        } else {
            number
        }
    }

    fn followed(&self) -> TokenStream {
        let Self { runtime, name, output, trace, module, float, .. } = self;
        let absolute = |path: &Path| Some(std::path::absolute(path).ok()?.to_str()?.to_owned());
        let file = name.span().local_file().filter(|path| path.is_file());
        let (path, text) = match file.and_then(|path| absolute(&path)) {
            Some(path) => (path.clone(), quote!(::core::include_bytes!(#path))),
            None => (name.span().file(), quote!(&[])),
        };
        let root = std::env::var_os("CARGO_MANIFEST_DIR").map_or(PathBuf::from("."), PathBuf::from);
        let (root, line) = (absolute(&root).unwrap_or_default(), name.span().start().line);
        let import = self.definition.import.as_ref().map_or("", |import| &import.request.file.0);
        quote! {
            #[automatically_derived]
            impl #runtime::live::Followed for #name {
                #[inline(always)]
                fn __live() -> &'static #runtime::live::Live {
                    static __LIVE: #runtime::live::Live = #runtime::live::Live::new::<#name>(
                        #runtime::live::Origin { path: #path, text: #text, line: #line, root: #root, import: #import },
                    );
                    &__LIVE
                }

                fn __trace(
                    input: &Self,
                    output: #output,
                    degrees: &[::core::primitive::f64],
                    rules: &[::core::primitive::f64],
                ) -> #trace {
                    let degrees = #runtime::live::narrowed::<#float, { #module::NO_DEGREES.len() }>(degrees);
                    #trace {
                        input: *input,
                        degrees: #module::Degrees::new(&degrees),
                        rules: #runtime::live::narrowed(rules),
                        output,
                    }
                }
            }
        }
    }
}
